apiVersion: v1
kind: ServiceAccount
metadata: {name: roost, namespace: roost}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: roost, namespace: roost-workspaces}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, delete]
  # An exec over a WebSocket is a `get`, which newer clusters check as a `create` too.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [create, get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: roost, namespace: roost-workspaces}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: roost}
subjects:
  - {kind: ServiceAccount, name: roost, namespace: roost}
