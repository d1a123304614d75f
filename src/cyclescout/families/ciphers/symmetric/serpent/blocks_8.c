#include "symmetric/common/vectors.h"

#ifdef CS_VECTOR_256
typedef cs_words_8 word;
#include "symmetric/serpent/rounds.h"

VARIANT(8_rolled, false)
#endif
