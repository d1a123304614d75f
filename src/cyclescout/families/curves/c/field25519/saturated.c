#define LINEAR(name) cs_p25519_unrolled_##name

enum { N = 8 };

#include "field/products.h"
#include "field25519/linear.h"

FIELD_SHARED void reduce(uint32_t *restrict r, uint32_t *restrict t)
{
    fold_product(r, t);
}

FIELD_MULTIPLY(cs_p25519_unrolled_multiply, schoolbook, reduce)
FIELD_MULTIPLY(cs_p25519_karatsuba_multiply, karatsuba, reduce)
FIELD_SQUARE(cs_p25519_unrolled_square, reduce)
