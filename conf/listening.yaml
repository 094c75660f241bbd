# What the servers share.
host: 127.0.0.1
port: null
