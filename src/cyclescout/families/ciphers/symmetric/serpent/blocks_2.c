#include "symmetric/common/vectors.h"

#ifdef CS_VECTOR_64
typedef cs_words_2 word;
#include "symmetric/serpent/rounds.h"

VARIANT(2_rolled, false)
#endif
