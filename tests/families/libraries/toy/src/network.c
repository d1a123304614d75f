/* No operation reaches this file, so it is never compiled. */
#error "this needs an operating system"

int toy_connect(void) { return 0; }
