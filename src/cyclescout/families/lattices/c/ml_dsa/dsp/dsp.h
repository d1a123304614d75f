/*
 * The transforms and products for Arm cores with the DSP extension, with F = 2^-32. The assembly needs r9, so a build
 * that reserves it gets the portable twins, whose results are equal mod q.
 */
#ifndef CS_ML_DSA_DSP_H
#define CS_ML_DSA_DSP_H

#include "assembly/naked.h"
#include "ml_dsa/ring.h"

cs_dsa_transform cs_dsa_forward_dsp, cs_dsa_inverse_dsp;
cs_dsa_pointwise cs_dsa_multiply_dsp, cs_dsa_dot1_dsp, cs_dsa_dot4_dsp, cs_dsa_dot5_dsp, cs_dsa_dot7_dsp;

#endif
