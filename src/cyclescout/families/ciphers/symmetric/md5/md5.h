/* MD5, as in RFC 1321. Its timing depends on the length alone. */
#ifndef CS_SYMMETRIC_MD5_H
#define CS_SYMMETRIC_MD5_H

#include "symmetric/common/hash.h"

extern const uint32_t cs_md5_initial_state[4];

/* By the steps in one pass of a loop, and the messages at once. */
cs_compression cs_md5_by_1_of_1, cs_md5_by_64_of_1, cs_md5_by_64_of_2, cs_md5_by_64_of_4;

#endif
