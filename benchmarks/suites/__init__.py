"""One module a topic, each with a function ``run(bench)`` that prints its tables."""
