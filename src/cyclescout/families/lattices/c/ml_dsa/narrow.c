#include "ml_dsa/ring.h"

CS_INLINE int32_t get(const cs_dsa_narrow *narrow, size_t index)
{
    return narrow->low[index] + narrow->high[index] * 65536;
}

CS_INLINE void put(cs_dsa_narrow *narrow, size_t index, int32_t value)
{
    const int32_t settled = cs_dsa_settled(value);
    narrow->low[index] = (uint16_t)settled;
    narrow->high[index] = (int8_t)(settled >> 16);
}

CS_ROUTINE void cs_dsa_narrow_all(cs_dsa_narrow *narrow, const int32_t *p)
{
    CS_TRACE((), ());
    CS_UNROLL
    for (size_t i = 0; i != CS_COEFFICIENTS; i++)
        put(narrow, i, p[i]);
}

CS_ROUTINE void cs_dsa_widen(int32_t *slice, const cs_dsa_narrow *narrow, unsigned first)
{
    CS_TRACE((), ());
    CS_UNROLL
    for (size_t i = 0; i != CS_DSA_SLICE; i++)
        slice[i] = get(narrow, first + i);
}

CS_ROUTINE void cs_dsa_add_to_narrow(cs_dsa_narrow *narrow, const int32_t *slice, unsigned first)
{
    CS_TRACE((), ());
    CS_UNROLL
    for (size_t i = 0; i != CS_DSA_SLICE; i++)
        put(narrow, first + i, get(narrow, first + i) + slice[i]);
}
