"""threadpoolctl. `freeze` puts its source in this file's place, so that NumPy is all it needs."""

from threadpoolctl import ThreadpoolController as ThreadpoolController
