apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: roost
  namespace: roost
  # For ingress-nginx. Any controller must pass WebSockets on, buffer nothing, and let streams stay open.
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 100m
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
spec:
  tls:
    - hosts: [filled in by kustomization.yaml]
      secretName: roost-tls
  rules:
    - host: filled in by kustomization.yaml
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: roost, port: {name: http}}
