/*
 * Written by `python -m scripts.circuits`; do not edit.
 *
 * The including file defines `word`. Bit 0 of an S-box's input is x[0], and of its output y[0]. They may be one array.
 */
#include "routine.h"

/* 14 gates */
CS_INLINE void sbox_0(word y[4], const word x[4])
{
    const word t0 = x[3] | x[0], t1 = t0 ^ x[1], t2 = t1 & x[0], t3 = t2 ^ x[3], t4 = t1 & ~t3, t5 = t4 ^ x[0],
               t6 = x[2] & ~t5, t7 = t6 ^ t3, t8 = ~t7, t9 = t8 ^ t5, t10 = t1 ^ x[2], t11 = t9 ^ t10, t12 = t7 & ~t11,
               t13 = t12 ^ t1;
    y[0] = t8, y[1] = t11, y[2] = t13, y[3] = t10;
}

/* 14 gates */
CS_INLINE void sbox_1(word y[4], const word x[4])
{
    const word t0 = ~x[0], t1 = t0 ^ x[1], t2 = t1 ^ x[3], t3 = t2 & ~x[3], t4 = t1 | x[0], t5 = t4 ^ x[2],
               t6 = t5 ^ x[3], t7 = t6 ^ x[1], t8 = t3 ^ t7, t9 = t8 & t5, t10 = t9 ^ t2, t11 = t10 & t8,
               t12 = t11 ^ t5, t13 = t10 ^ t8;
    y[0] = t12, y[1] = t13, y[2] = t6, y[3] = t10;
}

/* 13 gates */
CS_INLINE void sbox_2(word y[4], const word x[4])
{
    const word t0 = x[2] & x[0], t1 = t0 ^ x[3], t2 = t1 ^ x[2], t3 = t2 ^ x[1], t4 = t1 & ~x[1], t5 = t4 ^ x[0],
               t6 = t5 ^ t3, t7 = t5 & t1, t8 = t7 ^ x[2], t9 = t6 & ~t8, t10 = t9 ^ t1, t11 = t10 ^ t8, t12 = ~t6;
    y[0] = t3, y[1] = t11, y[2] = t10, y[3] = t12;
}

/* 15 gates */
CS_INLINE void sbox_3(word y[4], const word x[4])
{
    const word t0 = x[0] | x[3], t1 = t0 & ~x[2], t2 = t1 ^ x[1], t3 = x[1] & x[0], t4 = t3 | x[2], t5 = x[3] & x[0],
               t6 = t4 ^ t5, t7 = t2 ^ t6, t8 = x[3] & ~t3, t9 = t7 | t8, t10 = t9 ^ x[0], t11 = x[2] & ~t10,
               t12 = t11 ^ t2, t13 = t2 ^ t8, t14 = t13 ^ t10;
    y[0] = t12, y[1] = t13, y[2] = t14, y[3] = t7;
}

/* 15 gates */
CS_INLINE void sbox_4(word y[4], const word x[4])
{
    const word t0 = x[0] ^ x[1], t1 = x[0] ^ x[3], t2 = t0 | t1, t3 = t2 ^ x[2], t4 = t3 ^ x[0], t5 = ~t4,
               t6 = x[0] & ~t4, t7 = t6 ^ x[1], t8 = t4 | x[1], t9 = t8 ^ t1, t10 = t9 & ~t1, t11 = t7 ^ t10,
               t12 = t11 & t9, t13 = t12 ^ t7, t14 = t13 ^ t3;
    y[0] = t5, y[1] = t14, y[2] = t11, y[3] = t9;
}

/* 15 gates */
CS_INLINE void sbox_5(word y[4], const word x[4])
{
    const word t0 = x[1] ^ x[3], t1 = x[1] ^ x[0], t2 = t0 & ~t1, t3 = x[2] ^ t2, t4 = ~t3, t5 = t4 ^ x[1],
               t6 = t5 | t3, t7 = t6 ^ x[3], t8 = t7 & t5, t9 = t8 ^ t1, t10 = t9 | t1, t11 = t10 ^ t7, t12 = t11 ^ t4,
               t13 = t12 & ~t9, t14 = t13 ^ t7;
    y[0] = t5, y[1] = t9, y[2] = t12, y[3] = t14;
}

/* 14 gates */
CS_INLINE void sbox_6(word y[4], const word x[4])
{
    const word t0 = x[0] & x[3], t1 = t0 ^ x[2], t2 = ~t1, t3 = t2 ^ x[1], t4 = t3 & x[0], t5 = t4 ^ x[3],
               t6 = t3 & ~t5, t7 = t6 ^ x[0], t8 = t7 ^ t2, t9 = t7 | x[1], t10 = t9 ^ t5, t11 = t8 ^ t10,
               t12 = t8 & ~t11, t13 = t12 ^ t1;
    y[0] = t11, y[1] = t3, y[2] = t10, y[3] = t13;
}

/* 16 gates */
CS_INLINE void sbox_7(word y[4], const word x[4])
{
    const word t0 = ~x[0], t1 = x[2] ^ x[1], t2 = x[1] ^ x[0], t3 = t1 & t2, t4 = t3 ^ x[3], t5 = x[0] & ~t4,
               t6 = t5 ^ t1, t7 = t6 | t2, t8 = t7 & ~t4, t9 = t0 ^ t8, t10 = t9 | t1, t11 = t10 & t4, t12 = t11 ^ x[2],
               t13 = x[1] & ~x[3], t14 = t6 & ~t13, t15 = t14 ^ t4;
    y[0] = t9, y[1] = t12, y[2] = t15, y[3] = t6;
}

/* 14 gates */
CS_INLINE void inverse_sbox_0(word y[4], const word x[4])
{
    const word t0 = x[1] ^ x[0], t1 = ~t0, t2 = t1 & ~x[0], t3 = t2 ^ x[2], t4 = t1 | x[3], t5 = t3 ^ x[3],
               t6 = t4 ^ t5, t7 = x[0] ^ t6, t8 = t3 & ~t7, t9 = t8 ^ x[3], t10 = t9 ^ t0, t11 = t10 ^ t7,
               t12 = t11 | t10, t13 = t12 ^ t3;
    y[0] = t10, y[1] = t13, y[2] = t5, y[3] = t11;
}

/* 14 gates */
CS_INLINE void inverse_sbox_1(word y[4], const word x[4])
{
    const word t0 = x[3] ^ x[1], t1 = ~t0, t2 = t1 ^ x[2], t3 = t2 ^ x[0], t4 = t1 | x[3], t5 = t3 ^ t4, t6 = t1 & x[0],
               t7 = t6 ^ x[1], t8 = t7 ^ t2, t9 = t5 | t8, t10 = t9 ^ t7, t11 = t10 ^ t8, t12 = x[2] & ~t7,
               t13 = t12 ^ t3;
    y[0] = t10, y[1] = t11, y[2] = t13, y[3] = t5;
}

/* 13 gates */
CS_INLINE void inverse_sbox_2(word y[4], const word x[4])
{
    const word t0 = ~x[3], t1 = x[2] ^ x[1], t2 = t0 & ~t1, t3 = t2 ^ x[2], t4 = t0 ^ x[0], t5 = t3 & ~t4, t6 = t5 ^ t1,
               t7 = t6 ^ x[0], t8 = t3 & ~t7, t9 = t8 ^ t4, t10 = t6 ^ t3, t11 = t10 & t9, t12 = t11 ^ t3;
    y[0] = t9, y[1] = t7, y[2] = t10, y[3] = t12;
}

/* 15 gates */
CS_INLINE void inverse_sbox_3(word y[4], const word x[4])
{
    const word t0 = x[2] ^ x[1], t1 = x[2] | x[1], t2 = t1 ^ x[0], t3 = t2 ^ x[2], t4 = t3 | x[3], t5 = t0 ^ t4,
               t6 = x[0] | x[1], t7 = t0 | x[0], t8 = t7 & ~x[3], t9 = t8 ^ t5, t10 = t6 ^ t9, t11 = t5 & ~t10,
               t12 = t11 ^ t3, t13 = t12 ^ t10, t14 = t8 ^ t2;
    y[0] = t5, y[1] = t13, y[2] = t14, y[3] = t12;
}

/* 15 gates */
CS_INLINE void inverse_sbox_4(word y[4], const word x[4])
{
    const word t0 = x[3] & x[2], t1 = t0 ^ x[1], t2 = x[0] & ~t1, t3 = x[3] & ~t2, t4 = t3 ^ x[0], t5 = t4 ^ x[2],
               t6 = t5 ^ t1, t7 = ~t6, t8 = t5 | x[0], t9 = t8 ^ t2, t10 = t2 ^ x[3], t11 = t7 | t10, t12 = t8 & t4,
               t13 = t11 ^ t12, t14 = t10 ^ t6;
    y[0] = t7, y[1] = t9, y[2] = t13, y[3] = t14;
}

/* 14 gates */
CS_INLINE void inverse_sbox_5(word y[4], const word x[4])
{
    const word t0 = x[3] & ~x[0], t1 = t0 ^ x[2], t2 = t1 ^ x[1], t3 = x[0] & x[1], t4 = t2 & ~t3, t5 = x[3] ^ t4,
               t6 = t5 | x[1], t7 = t6 ^ x[0], t8 = t7 ^ t2, t9 = t7 | t5, t10 = t9 ^ t1, t11 = t10 | t8,
               t12 = t11 ^ t2, t13 = ~t5;
    y[0] = t8, y[1] = t10, y[2] = t12, y[3] = t13;
}

/* 14 gates */
CS_INLINE void inverse_sbox_6(word y[4], const word x[4])
{
    const word t0 = x[0] ^ x[2], t1 = t0 & ~x[0], t2 = t1 ^ x[3], t3 = ~t2, t4 = t2 & t0, t5 = t4 ^ x[0],
               t6 = t5 | x[1], t7 = t3 ^ t6, t8 = t7 ^ t0, t9 = t8 ^ t5, t10 = t9 ^ x[1], t11 = t3 ^ x[1],
               t12 = t10 & t8, t13 = t12 ^ t2;
    y[0] = t10, y[1] = t11, y[2] = t13, y[3] = t8;
}

/* 16 gates */
CS_INLINE void inverse_sbox_7(word y[4], const word x[4])
{
    const word t0 = x[0] | x[3], t1 = t0 ^ x[2], t2 = t1 | x[3], t3 = t2 ^ x[0], t4 = t3 | x[1], t5 = ~t4, t6 = t5 ^ t1,
               t7 = t6 & ~t3, t8 = t7 ^ x[3], t9 = t8 | t3, t10 = t9 & t6, t11 = t10 ^ t3, t12 = t11 ^ x[1],
               t13 = t12 ^ t8, t14 = t13 & ~t12, t15 = t14 ^ t3;
    y[0] = t6, y[1] = t12, y[2] = t13, y[3] = t15;
}

CS_INLINE void sbox(unsigned number, word y[4], const word x[4])
{
    switch (number) {
    case 0: sbox_0(y, x); break;
    case 1: sbox_1(y, x); break;
    case 2: sbox_2(y, x); break;
    case 3: sbox_3(y, x); break;
    case 4: sbox_4(y, x); break;
    case 5: sbox_5(y, x); break;
    case 6: sbox_6(y, x); break;
    case 7: sbox_7(y, x); break;
    }
}

CS_INLINE void inverse_sbox(unsigned number, word y[4], const word x[4])
{
    switch (number) {
    case 0: inverse_sbox_0(y, x); break;
    case 1: inverse_sbox_1(y, x); break;
    case 2: inverse_sbox_2(y, x); break;
    case 3: inverse_sbox_3(y, x); break;
    case 4: inverse_sbox_4(y, x); break;
    case 5: inverse_sbox_5(y, x); break;
    case 6: inverse_sbox_6(y, x); break;
    case 7: inverse_sbox_7(y, x); break;
    }
}
