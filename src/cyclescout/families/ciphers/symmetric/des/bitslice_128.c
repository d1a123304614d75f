#include "symmetric/common/vectors.h"

#ifdef CS_VECTOR_128
typedef cs_words_4 word;
typedef uint32_t element;
#define NAME(part) cs_des_##part##_128
#include "symmetric/des/bitslice.h"
#endif
