name: torch_struct
