// Sums of a trace's nodes, written out in terms of its inputs, and the ranges that follow.
#pragma once

#include "trace.h"

#include <map>

using Form = std::map<Id, Dyadic>;     // the sum of these multiples of nodes
using Polynomial = std::map<Id, Form>; // the sum of these nodes, each times its form

struct Range {
    mpz_class low, high; // empty in a case that cannot occur
};

// The form, in terms of whole inputs and the remainders that do not cancel, such as Montgomery's
// quotients. It is exact if `wrap` is 0, and else right modulo 2^wrap.
Polynomial expand(Trace &trace, const Form &form, long wrap);

// Of a polynomial whose value is an integer. It uses the cases that the trace has assumed.
Range range_of(Trace &trace, const Polynomial &polynomial);

// Narrows a column's range, by cancelling what was added to it and subtracted again. If
// `thorough`, it also follows the carries into the columns below.
void sharpen(Trace &trace, Id column, bool thorough);
