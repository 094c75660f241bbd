"""What every layer uses: errors, files, arrays, compiling and the registry of parts."""
