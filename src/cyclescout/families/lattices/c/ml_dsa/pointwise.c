#include "ml_dsa/pointwise.h"

POINTWISE(cs_dsa_multiply_long, =, long_dot, 1, 4)
POINTWISE(cs_dsa_dot1_long, +=, long_dot, 1, 4)
POINTWISE(cs_dsa_dot4_long, +=, long_dot, 4, 2)
POINTWISE(cs_dsa_dot5_long, +=, long_dot, 5, 2)
POINTWISE(cs_dsa_dot7_long, +=, long_dot, 7, 2)
POINTWISE(cs_dsa_multiply_short, =, short_dot, 1, 1)
POINTWISE(cs_dsa_dot1_short, +=, short_dot, 1, 1)
POINTWISE(cs_dsa_dot4_short, +=, short_dot, 4, 1)
POINTWISE(cs_dsa_dot5_short, +=, short_dot, 5, 1)
POINTWISE(cs_dsa_dot7_short, +=, short_dot, 7, 1)
