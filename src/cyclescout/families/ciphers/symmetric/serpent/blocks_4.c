#include "symmetric/common/vectors.h"

#ifdef CS_VECTOR_128
typedef cs_words_4 word;
#include "symmetric/serpent/rounds.h"

VARIANT(4_rolled, false)
#endif
