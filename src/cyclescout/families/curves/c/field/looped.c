#define LOOPED(name) cs_field_looped_##name

#include "field/looped.h"
