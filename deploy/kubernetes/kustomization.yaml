# Copy this folder, fill in the images and the host, and run `kubectl apply -k` on it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

images:
  - name: roost-server
    newName: registry.example.net/roost-server
    newTag: VERSION

configMapGenerator:
  - name: roost
    namespace: roost
    literals:
      - HOST=roost.example.net
      - WORKSPACE_IMAGE=registry.example.net/roost-workspace:VERSION

resources:
  - namespaces.yaml
  - access.yaml
  - network.yaml
  - server.yaml
  - ingress.yaml

replacements:
  - source: {kind: Deployment, name: roost, fieldPath: "spec.template.spec.containers.[name=server].image"}
    targets:
      - select: {kind: Deployment, name: roost}
        fieldPaths: ["spec.template.spec.containers.[name=server].env.[name=OWN_IMAGE].value"]
  - source: {kind: ConfigMap, name: roost, fieldPath: data.HOST}
    targets:
      - select: {kind: Ingress, name: roost}
        fieldPaths: [spec.rules.0.host, spec.tls.0.hosts.0]
