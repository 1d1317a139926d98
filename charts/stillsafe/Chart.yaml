apiVersion: v2
name: stillsafe
description: Tells you whether a tool is safe for your agent to connect to, and whether it still is
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.30.0-0'
