name: ud
endings: true
