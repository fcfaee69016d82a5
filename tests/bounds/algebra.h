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

// These narrow a column's range. The first cancels what was added to it and subtracted again. The
// second is slow, and also follows its carry into the columns below.
void sharpen_by_terms(Trace &trace, Id column);
void sharpen_by_value(Trace &trace, Id column);
