# Two, because whoever may make pods in a namespace can mount its volumes and Secrets.
apiVersion: v1
kind: Namespace
metadata:
  name: roost
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: Namespace
metadata:
  name: roost-workspaces
  labels:
    pod-security.kubernetes.io/enforce: restricted
