apiVersion: v2
name: stillsafe
description: Tells you whether a tool is safe for your agent to connect to, and whether it still is
type: application
version: 0.2.0
appVersion: 0.2.0
# The sandbox's pod needs user namespaces and an unmasked /proc, which are off by default before 1.33.
kubeVersion: '>=1.33.0-0'
