"""One file for each kind of thing. A route reads its request, calls a use case, and shows the result."""
