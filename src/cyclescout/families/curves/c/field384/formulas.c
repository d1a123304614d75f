#define NAMED(name) cs_p384_##name
#define MOST_WORDS CS_FIELD_MAX_WORDS

enum { N = 12 };

#include "field/interpreter.h"
#include "field/jacobian.h"
