// GoogleTest rather than Qt Test, because Debian's LibTorch loads Qt 5.

#include "engine/training/functions.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

using torch::Tensor;
using namespace weedscope::training;

namespace {

double relativeError(const Tensor& actual, const Tensor& expected)
{
    return ((actual - expected).norm() / expected.norm()).item<double>();
}

Tensor variable(at::IntArrayRef shape)
{
    return torch::randn(shape).requires_grad_();
}
Tensor channelsFirst(const Tensor& tensor)
{
    return tensor.permute({0, 3, 1, 2});
}
Tensor channelsLast(const Tensor& tensor)
{
    return tensor.permute({0, 2, 3, 1});
}

// The sign going forward, and the gradient of `smooth` going back.
Tensor signThrough(const Tensor& value, const Tensor& smooth)
{
    return (value.ge(0).to(torch::kFloat) * 2 - 1) + (smooth - smooth.detach());
}

void expectSameGradients(const Tensor& actual, const Tensor& expected, const std::vector<Tensor>& inputs,
                         double tolerance)
{
    const Tensor direction = torch::randn_like(expected);
    std::vector<Tensor> wanted;
    expected.backward(direction);
    for (const Tensor& input : inputs) {
        wanted.push_back(input.grad());
        input.mutable_grad().reset();
    }
    actual.backward(direction);
    for (std::size_t i = 0; i < inputs.size(); ++i)
        EXPECT_LT(relativeError(inputs[i].grad(), wanted[i]), tolerance) << "input " << i;
}

class Functions : public testing::TestWithParam<std::int64_t> {
    void SetUp() override
    {
        torch::manual_seed(1);
        hwy::SetSupportedTargetsForTest(GetParam());
    }
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(Functions, BinaryConvolutionMatchesFloatConvolution)
{
    for (const auto& [side, stride] : {std::pair(5L, 1L), std::pair(10L, 2L), std::pair(9L, 1L)}) {
        const Tensor input = variable({side + 3, side, side, 64});
        const Tensor shift = variable({64});
        const Tensor weights = variable({128, 9L * 64});
        const Tensor ramp = ((input + shift) / 1.5).clamp(-1, 1);
        const Tensor signs =
            torch::constant_pad_nd(signThrough(input + shift, 2 * ramp - ramp * ramp.abs()), {0, 0, 1, 1, 1, 1}, 1);
        const Tensor kernel = signThrough(weights, weights).view({128, 3, 3, 64});
        const Tensor expected = channelsLast(torch::conv2d(channelsFirst(signs), channelsFirst(kernel), {}, stride));

        const Tensor actual = binaryConvolution(input, shift, weights, stride);
        EXPECT_TRUE(actual.equal(expected));
        expectSameGradients(actual, expected, {input, shift, weights}, 0.05);
    }
}

TEST(Signs, MatchTheirDefinitions)
{
    torch::manual_seed(1);
    const Tensor values = variable({500});
    const Tensor ramp = (values / 1.5).clamp(-1, 1);
    const Tensor expected = signThrough(values, 2 * ramp - ramp * ramp.abs());
    EXPECT_TRUE(activationSigns(values).equal(expected));
    expectSameGradients(activationSigns(values), expected, {values}, 1e-5);
    values.mutable_grad().reset();
    expectSameGradients(weightSigns(values), signThrough(values, values), {values}, 1e-6);
}

TEST_P(Functions, ActivationMatchesBatchNorms)
{
    const Tensor input = variable({4, 15, 15, 64});
    const Tensor shortcut = variable({4, 15, 15, 64});
    const Norm activation{torch::zeros({64}), torch::ones({64}), variable({64}), variable({64})};
    const Norm second{torch::zeros({64}), torch::ones({64}), {}, {}};
    const auto normalised = [](const Tensor& x) {
        return (x - x.mean({0, 1, 2})) / (x.var({0, 1, 2}, false) + 1e-5).sqrt();
    };
    const Tensor expected =
        normalised(torch::leaky_relu(normalised(input * 3 + 2) * activation.gain + activation.bias + shortcut, 0.25));

    const Tensor actual = activate(input * 3 + 2, shortcut, activation, second);
    EXPECT_LT(relativeError(actual, expected), 1e-3);
    expectSameGradients(actual, expected, {input, shortcut, activation.gain, activation.bias}, 1e-2);
}

INSTANTIATE_TEST_SUITE_P(EveryTarget, Functions, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return std::string(hwy::TargetName(target.param)); });

} // namespace
