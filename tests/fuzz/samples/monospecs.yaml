version: "1.0"
repositories:
  - path: "repos/api"
    url: https://example.com/acme/api.git
    tags: [backend]
  - {path: repos/web, url: null}
