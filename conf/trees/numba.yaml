name: numba
