# The server's volume with no server on it, for `roost backup --restore`. docs/operating.md has the steps.
apiVersion: v1
kind: Pod
metadata: {name: restore, namespace: roost}
spec:
  automountServiceAccountToken: false
  enableServiceLinks: false
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  securityContext:
    runAsNonRoot: true
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: server
      image: roost-server
      args: [sleep, infinity]
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
      volumeMounts:
        - {name: state, mountPath: /var/lib/roost}
  volumes:
    - name: state
      persistentVolumeClaim: {claimName: roost}
