#ifndef CACHE_SHAPE_H
#define CACHE_SHAPE_H

#include <stdint.h>

typedef struct {
    uint32_t sets, ways, line_shift; /* no sets: no cache */
} cache_shape;

#endif
