"""One adapter per harness. Nothing outside this package asks which harness it has."""
