#include "symmetric/common/vectors.h"

#ifdef CS_VECTOR_256
typedef cs_words_8 word;
typedef uint32_t element;
#define NAME(part) cs_des_##part##_256
#include "symmetric/des/bitslice.h"
#endif
