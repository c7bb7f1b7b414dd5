apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: roost, namespace: roost}
spec:
  # A block device. SQLite and file locks are not safe on a network file system.
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 50Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: roost, namespace: roost}
spec:
  # A home has one server. Agents go on while it is replaced.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: roost}
  template:
    metadata:
      labels: {app.kubernetes.io/name: roost}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "7880"}
    spec:
      serviceAccountName: roost
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch # or each start would open the keys to the group
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: roost-server
          args:
            - roost
            - server
            - run
            - --set=server.listen=0.0.0.0:7879
            - --set=server.monitor=0.0.0.0:7880
            - --set=server.public_url=https://$(HOST)
            - --set=worktrees.place=kubernetes
            - --set=kubernetes.namespace=roost-workspaces
            - --set=kubernetes.runtime_image=$(OWN_IMAGE)
            - --set=kubernetes.image=$(WORKSPACE_IMAGE)
          envFrom:
            - configMapRef: {name: roost}
          env:
            - {name: HOME, value: /var/lib/roost}
            - {name: OWN_IMAGE, value: filled in by kustomization.yaml}
          ports:
            - {name: http, containerPort: 7879}
            - {name: monitor, containerPort: 7880}
          startupProbe: # the port opens after the database's upgrade
            httpGet: {path: /healthz, port: monitor}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /healthz, port: monitor}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: monitor}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /var/lib/roost}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: state
          persistentVolumeClaim: {claimName: roost}
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata: {name: roost, namespace: roost}
spec:
  selector: {app.kubernetes.io/name: roost}
  ports:
    - {name: http, port: 80, targetPort: http}
