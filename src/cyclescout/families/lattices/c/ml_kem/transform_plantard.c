#include "ml_kem/plantard.h"

TRANSFORMS(plantard)
