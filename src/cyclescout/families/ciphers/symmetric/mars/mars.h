/* MARS, with the key schedule of 1999. The context is its 40 round keys. It indexes its S-box by secrets. */
#ifndef CS_SYMMETRIC_MARS_H
#define CS_SYMMETRIC_MARS_H

#include "symmetric/common/rounds.h"

extern const uint32_t cs_mars_sbox[512];

#endif
