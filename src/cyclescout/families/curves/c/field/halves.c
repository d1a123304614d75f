#define FIELD_HALVES
#define LOOPED(name) cs_field_halves_##name

#include "field/looped.h"
