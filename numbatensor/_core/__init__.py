"""Pure metadata: dtypes, devices, layouts and views. Nothing here touches memory or Numba."""
