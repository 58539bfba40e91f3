"""Ways to give a model more documents than one prompt may hold."""
