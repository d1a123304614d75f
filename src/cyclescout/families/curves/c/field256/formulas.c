#define NAMED(name) cs_p256_##name
#define MOST_WORDS CS_256_MAX_WORDS

enum { N = 8 };

#include "field/interpreter.h"
#include "field/jacobian.h"
