#include "ml_kem/dot.h"

DOT(cs_kem_dot1, 1)
DOT(cs_kem_dot2, 2)
DOT(cs_kem_dot3, 3)
DOT(cs_kem_dot4, 4)
