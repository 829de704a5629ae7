//! The value of each function of the language, in both kinds of arithmetic.

use pinsker_kernel::language::{Branch, Function};

use super::real::Real;
use super::value::Value;

impl<N: Real> Value<N> {
    /// The function at its `count` arguments, which `argument` evaluates.
    pub fn call<E>(
        function: Function,
        count: usize,
        mut argument: impl FnMut(usize) -> Result<Value<N>, E>,
    ) -> Result<Value<N>, E> {
        Ok(match function {
            Function::E => Value::integer(1).exp(),
            Function::Pi => Value::Finite(N::pi()),
            Function::Log => argument(0)?.log(),
            Function::Exp => argument(0)?.exp(),
            Function::Sqrt => argument(0)?.sqrt(),
            Function::Abs => argument(0)?.abs(),
            Function::Min => {
                (1..count).try_fold(argument(0)?, |least, i| Ok(least.min(argument(i)?)))?
            }
            Function::Max => {
                (1..count).try_fold(argument(0)?, |most, i| Ok(most.max(argument(i)?)))?
            }
            Function::Erf => argument(0)?.erf(),
            Function::LambertW0 => argument(0)?.lambert(Branch::Principal),
            Function::LambertWm1 => argument(0)?.lambert(Branch::Lower),
            Function::BinaryEntropy => argument(0)?.binary_entropy(),
            Function::BinaryKl => argument(0)?.binary_kl(argument(1)?),
            Function::Sin => argument(0)?.sin(),
            Function::Cos => argument(0)?.cos(),
            Function::Tan => argument(0).map(|angle| angle.clone().sin() / angle.cos())?,
            Function::Asin => argument(0)?.asin(),
            Function::Acos => argument(0)?.acos(),
            Function::Atan => argument(0)?.atan(),
            Function::Sinh => argument(0)?.sinh(),
            Function::Cosh => argument(0)?.cosh(),
            Function::Tanh => argument(0)?.tanh(),
            Function::Asinh => argument(0)?.asinh(),
            Function::Atanh => argument(0)?.atanh(),
            Function::Log1p => argument(0)?.log1p(),
            Function::Expm1 => argument(0)?.expm1(),
            Function::Erfc => argument(0)?.erfc(),
            Function::Phi => (-argument(0)? / Value::integer(2).sqrt()).erfc() / Value::integer(2),
            Function::KlInverse => argument(0)?.kl_inverse(argument(1)?),
            Function::Floor => argument(0)?.floor(),
        })
    }
}
