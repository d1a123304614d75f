#include "ml_dsa/montgomery.h"

TRANSFORMS(montgomery)
