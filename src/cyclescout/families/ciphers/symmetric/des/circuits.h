/*
 * Written by `python -m scripts.circuits`; do not edit.
 *
 * The including file defines `word`. Bit 0 of an S-box's input is x[0], and of its output y[0]. They may be one array.
 */
#include "routine.h"

/* 57 gates */
CS_INLINE void sbox_0(word y[4], const word x[6])
{
    const word t0 = x[5] ^ x[2], t1 = t0 & ~x[0], t2 = t1 ^ x[3], t3 = t2 & ~x[2], t4 = x[5] & ~t3, t5 = t4 & ~x[0],
               t6 = t5 | t2, t7 = ~t6, t8 = t7 ^ t0, t9 = t8 ^ x[0], t10 = t9 & t8, t11 = t10 & ~t1, t12 = t8 & x[1],
               t13 = t11 ^ t12, t14 = t13 | x[4], t15 = x[3] & ~t3, t16 = t15 | t0, t17 = t5 ^ t16, t18 = t17 & ~x[1],
               t19 = t14 ^ t18, t20 = t19 ^ t2, t21 = t20 ^ x[4], t22 = t15 | x[1], t23 = t22 & ~x[2], t24 = t23 & ~t17,
               t25 = t9 ^ t24, t26 = t25 ^ t10, t27 = t19 ^ t24, t28 = t20 ^ t27, t29 = t28 & ~t10, t30 = x[4] & ~t29,
               t31 = t26 ^ t30, t32 = t7 | x[1], t33 = t32 & ~t23, t34 = t20 & ~t33, t35 = t14 | t2, t36 = t34 ^ t35,
               t37 = t36 & ~x[1], t38 = t31 ^ t37, t39 = t21 ^ t38, t40 = t12 ^ x[2], t41 = t33 ^ t22,
               t42 = t41 & ~x[0], t43 = t40 ^ t42, t44 = t35 | t43, t45 = t27 & ~t30, t46 = t45 | x[0], t47 = t8 | t33,
               t48 = t47 & x[4], t49 = t26 & ~t24, t50 = t43 ^ t49, t51 = t48 ^ t50, t52 = t46 ^ t51, t53 = t44 ^ t52,
               t54 = t53 & ~x[1], t55 = t39 ^ t54, t56 = t55 ^ t46;
    y[0] = t56, y[1] = t20, y[2] = t38, y[3] = t51;
}

/* 50 gates */
CS_INLINE void sbox_1(word y[4], const word x[6])
{
    const word t0 = ~x[4], t1 = t0 ^ x[1], t2 = x[5] & ~t1, t3 = t2 ^ x[1], t4 = t3 | x[2], t5 = t4 ^ x[3],
               t6 = x[1] & x[0], t7 = t5 | t6, t8 = t0 ^ x[0], t9 = x[5] ^ x[1], t10 = t8 ^ t9, t11 = t10 ^ x[2],
               t12 = t7 ^ t11, t13 = t2 & ~t12, t14 = t9 & ~t12, t15 = t3 & ~t10, t16 = t15 | t8, t17 = x[4] & ~t16,
               t18 = x[3] & ~t15, t19 = t18 & x[0], t20 = t19 & ~t6, t21 = t20 ^ t5, t22 = t21 & t6, t23 = t17 ^ t22,
               t24 = t14 | t23, t25 = t13 ^ t24, t26 = t25 & ~x[0], t27 = t21 ^ t1, t28 = t26 ^ t27, t29 = t25 | t12,
               t30 = t23 & x[2], t31 = x[2] & ~x[1], t32 = t30 & ~t31, t33 = t29 ^ t32, t34 = t33 & ~x[3],
               t35 = t28 | x[5], t36 = t11 & ~t35, t37 = t36 ^ t9, t38 = t37 | x[0], t39 = t35 & x[4], t40 = t38 ^ t39,
               t41 = t40 ^ t31, t42 = t34 ^ t41, t43 = t30 ^ t11, t44 = t18 & ~t8, t45 = t43 ^ t44, t46 = t9 & ~t19,
               t47 = t46 ^ t39, t48 = t47 & ~x[5], t49 = t12 ^ t48;
    y[0] = t28, y[1] = t42, y[2] = t45, y[3] = t49;
}

/* 51 gates */
CS_INLINE void sbox_2(word y[4], const word x[6])
{
    const word t0 = x[5] ^ x[1], t1 = x[3] ^ x[2], t2 = x[1] & ~t1, t3 = t0 & ~t2, t4 = x[5] & ~x[3], t5 = t4 ^ x[0],
               t6 = x[5] & x[0], t7 = t6 | x[2], t8 = t5 ^ t7, t9 = t8 ^ x[5], t10 = t3 ^ t9, t11 = t10 ^ x[2],
               t12 = t11 & x[5], t13 = t12 & t5, t14 = x[4] & ~t13, t15 = t14 ^ t10, t16 = t10 | t2, t17 = t8 & ~t15,
               t18 = t17 & ~t6, t19 = x[0] & ~t18, t20 = t19 & x[2], t21 = t20 | x[4], t22 = t16 & ~t21,
               t23 = t22 ^ t15, t24 = t23 | x[3], t25 = t24 & ~t17, t26 = t16 ^ t7, t27 = t24 & ~x[5], t28 = t26 ^ t27,
               t29 = t28 ^ t21, t30 = t29 ^ t8, t31 = t30 | t9, t32 = t31 & ~x[0], t33 = t7 & x[3], t34 = ~t33,
               t35 = t34 ^ t18, t36 = t11 | t7, t37 = t35 ^ t36, t38 = t37 & ~x[4], t39 = t38 ^ t1, t40 = t39 ^ t19,
               t41 = t40 ^ t0, t42 = t41 | x[5], t43 = t42 ^ t11, t44 = t32 ^ t43, t45 = t44 & ~t0, t46 = t45 | t13,
               t47 = t46 & ~x[4], t48 = t25 ^ t47, t49 = t48 & x[2], t50 = t49 ^ t44;
    y[0] = t15, y[1] = t50, y[2] = t29, y[3] = t41;
}

/* 39 gates */
CS_INLINE void sbox_3(word y[4], const word x[6])
{
    const word t0 = x[3] & x[5], t1 = t0 | x[2], t2 = t1 & ~x[4], t3 = t2 ^ t0, t4 = x[4] & ~t3, t5 = t1 ^ x[5],
               t6 = t1 ^ x[3], t7 = t6 | x[4], t8 = t5 ^ t7, t9 = t4 & t8, t10 = t9 | x[2], t11 = t10 ^ t0,
               t12 = t11 & ~x[1], t13 = t12 ^ t8, t14 = ~t13, t15 = t14 & ~t4, t16 = t15 | x[1], t17 = t14 | t6,
               t18 = t17 & x[4], t19 = t18 ^ t11, t20 = t16 ^ t19, t21 = t20 | t6, t22 = t21 & ~x[1], t23 = t11 & x[3],
               t24 = t22 | t23, t25 = t24 ^ t3, t26 = x[0] & ~t25, t27 = t26 ^ t14, t28 = t25 & ~x[0], t29 = t28 ^ t13,
               t30 = t20 ^ t13, t31 = x[2] & ~t30, t32 = t31 ^ t29, t33 = t30 & x[4], t34 = t32 ^ t33,
               t35 = t34 & ~x[0], t36 = t35 ^ t20, t37 = t34 ^ t26, t38 = t36 ^ t37;
    y[0] = t27, y[1] = t29, y[2] = t38, y[3] = t36;
}

/* 55 gates */
CS_INLINE void sbox_4(word y[4], const word x[6])
{
    const word t0 = x[5] ^ x[1], t1 = x[5] | x[3], t2 = t1 & ~x[0], t3 = t2 ^ x[3], t4 = t3 | x[5], t5 = t2 & x[2],
               t6 = t5 ^ t3, t7 = t6 & x[1], t8 = t4 ^ t7, t9 = t0 & ~t8, t10 = x[4] ^ x[0], t11 = t8 ^ x[2],
               t12 = t10 ^ t11, t13 = t9 ^ t12, t14 = t11 ^ t6, t15 = t0 & t14, t16 = t12 & t15, t17 = t8 & ~t0,
               t18 = x[4] & ~t17, t19 = t18 ^ t6, t20 = t16 ^ t19, t21 = t20 & ~x[2], t22 = t13 ^ t21, t23 = t22 ^ t1,
               t24 = t23 ^ t7, t25 = t24 | t17, t26 = t13 ^ t5, t27 = t26 & t1, t28 = t27 | x[4], t29 = t25 ^ t28,
               t30 = t15 ^ x[2], t31 = t30 & ~x[1], t32 = t12 | t15, t33 = t31 & ~t32, t34 = t33 | t22, t35 = t5 & x[5],
               t36 = t34 ^ t35, t37 = t36 | x[4], t38 = t37 ^ t33, t39 = t38 | x[1], t40 = t29 ^ t39, t41 = ~t26,
               t42 = t28 | t41, t43 = t42 | t10, t44 = t31 | x[4], t45 = t44 ^ t11, t46 = t43 & ~t45, t47 = t23 ^ t17,
               t48 = t31 & t0, t49 = t47 ^ t48, t50 = t32 & x[1], t51 = t20 & x[0], t52 = t50 ^ t51, t53 = t37 ^ t14,
               t54 = t52 ^ t53;
    y[0] = t40, y[1] = t46, y[2] = t49, y[3] = t54;
}

/* 52 gates */
CS_INLINE void sbox_5(word y[4], const word x[6])
{
    const word t0 = x[4] | x[3], t1 = t0 & ~x[3], t2 = t1 ^ x[0], t3 = t2 ^ x[2], t4 = ~x[2], t5 = t4 & ~x[0],
               t6 = t5 | x[3], t7 = t6 & ~x[1], t8 = t3 ^ t7, t9 = t8 & x[0], t10 = t2 | x[3], t11 = t10 & x[5],
               t12 = t9 | t11, t13 = t4 ^ x[3], t14 = t8 & ~t0, t15 = t2 ^ t14, t16 = t15 & ~x[1], t17 = x[5] & ~t16,
               t18 = x[0] & ~t17, t19 = t11 ^ t3, t20 = t19 & ~t5, t21 = t18 & ~t20, t22 = t6 & x[4], t23 = t22 ^ t3,
               t24 = t21 & t23, t25 = t24 ^ t8, t26 = t25 ^ t17, t27 = t26 | t1, t28 = t13 ^ t27, t29 = t28 & x[1],
               t30 = t12 ^ t29, t31 = t30 ^ t27, t32 = t31 & ~x[5], t33 = t13 & ~x[1], t34 = t33 ^ t23, t35 = t32 ^ t34,
               t36 = t21 ^ t20, t37 = x[1] & ~t36, t38 = x[4] & ~t37, t39 = x[1] & ~t30, t40 = t39 ^ t19,
               t41 = t38 ^ t40, t42 = t35 & t26, t43 = t42 | t25, t44 = x[2] & ~t43, t45 = t42 ^ t41, t46 = t44 ^ t45,
               t47 = t0 & ~t12, t48 = t47 & ~t35, t49 = t43 ^ t48, t50 = t49 & ~x[4], t51 = t46 ^ t50;
    y[0] = t35, y[1] = t41, y[2] = t51, y[3] = t26;
}

/* 49 gates */
CS_INLINE void sbox_6(word y[4], const word x[6])
{
    const word t0 = x[2] ^ x[1], t1 = t0 & ~x[1], t2 = t1 ^ x[4], t3 = t2 | x[3], t4 = t3 ^ x[5], t5 = t4 ^ t0,
               t6 = t5 ^ x[3], t7 = ~t6, t8 = x[5] & ~t7, t9 = t8 | x[4], t10 = t8 ^ t2, t11 = t9 & ~t10,
               t12 = x[0] & ~t11, t13 = t12 ^ t5, t14 = t4 & ~x[3], t15 = x[4] & x[0], t16 = t14 ^ t15, t17 = t13 ^ t10,
               t18 = t17 & x[5], t19 = t18 | t15, t20 = t16 & t19, t21 = x[5] & x[0], t22 = t21 ^ t8, t23 = t22 & ~x[1],
               t24 = t19 ^ t12, t25 = t23 ^ t24, t26 = t5 & ~t25, t27 = t0 & ~t19, t28 = t27 ^ x[1], t29 = t26 ^ t28,
               t30 = t29 ^ t6, t31 = t30 & ~x[4], t32 = t31 & t28, t33 = t20 ^ t32, t34 = t33 ^ t17, t35 = t34 ^ t25,
               t36 = t35 ^ x[5], t37 = x[2] & ~t36, t38 = t37 ^ t7, t39 = t38 ^ t19, t40 = t39 ^ t34, t41 = t40 & t3,
               t42 = t35 | t4, t43 = x[0] & ~t42, t44 = t41 ^ t43, t45 = t44 & x[4], t46 = t1 & x[3], t47 = t29 ^ t46,
               t48 = t45 ^ t47;
    y[0] = t13, y[1] = t48, y[2] = t39, y[3] = t34;
}

/* 48 gates */
CS_INLINE void sbox_7(word y[4], const word x[6])
{
    const word t0 = x[5] & ~x[3], t1 = t0 | x[1], t2 = t1 ^ x[3], t3 = x[2] & x[1], t4 = t2 ^ x[5], t5 = t3 ^ t4,
               t6 = t5 ^ x[2], t7 = t6 | x[1], t8 = t7 & x[5], t9 = t7 ^ x[2], t10 = t9 ^ t0, t11 = t8 ^ t10,
               t12 = t2 & ~t11, t13 = t12 | t3, t14 = x[4] & ~t13, t15 = t14 ^ t6, t16 = ~t15, t17 = t10 ^ t1,
               t18 = t17 | x[2], t19 = t15 ^ t3, t20 = t17 & x[3], t21 = t0 | x[4], t22 = t21 & ~t5, t23 = t22 & t8,
               t24 = t23 | x[0], t25 = t24 ^ t12, t26 = t20 ^ t25, t27 = t16 | x[5], t28 = t27 & ~x[4], t29 = t26 ^ t28,
               t30 = t29 & t25, t31 = t19 & t30, t32 = x[4] & ~t31, t33 = t2 & ~t32, t34 = t18 ^ t33, t35 = t34 & x[0],
               t36 = t16 ^ t35, t37 = t32 ^ t11, t38 = t8 & x[0], t39 = t37 ^ t38, t40 = t16 & ~x[1], t41 = t40 ^ t11,
               t42 = t21 ^ t10, t43 = t42 ^ t29, t44 = t43 & x[2], t45 = t41 ^ t44, t46 = t45 & ~x[0], t47 = t46 ^ t15;
    y[0] = t36, y[1] = t39, y[2] = t29, y[3] = t47;
}
