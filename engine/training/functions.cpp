#include "engine/training/functions.h"

#include "engine/training/channel_passes.h"
#include "engine/training/sign_products.h"

namespace weedscope::training {
namespace {

using torch::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::Function;
using torch::autograd::variable_list;

float* floats(const Tensor& tensor)
{
    return tensor.data_ptr<float>();
}
std::uint8_t* bytes(const Tensor& tensor)
{
    return tensor.data_ptr<std::uint8_t>();
}

// Shares `count` items among the threads, and adds up what each has summed into its own zeroed tensor.
template <class Work> Tensor sumInParallel(std::int64_t count, std::int64_t rows, std::int64_t columns, Work work)
{
    const Tensor partial = torch::zeros({at::get_num_threads(), rows, columns});
    at::parallel_for(0, count, 1, [&](std::int64_t begin, std::int64_t end) {
        const torch::NoGradGuard noGradients;
        work(begin, end, partial[at::get_thread_num()]);
    });
    return partial.size(0) == 1 ? partial[0] : partial.sum(0);
}

struct Signs : Function<Signs> {
    static Tensor forward(AutogradContext* context, const Tensor& values, bool isStraight)
    {
        context->save_for_backward({isStraight ? Tensor() : values});
        return torch::copysign(torch::ones({}, values.options()), values);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        constexpr double reach = 1.5;
        const Tensor values = context->get_saved_variables()[0];
        if (!values.defined())
            return {gradients[0], Tensor()};
        return {values.abs().clamp_max_(reach).sub_(reach).mul_(-2 / (reach * reach)).mul_(gradients[0]), Tensor()};
    }
};

struct BinaryConvolution : Function<BinaryConvolution> {
    static BinaryShape shapeOf(const Tensor& input, const Tensor& weights, std::int64_t stride)
    {
        return {input.size(1), input.size(3), weights.size(0), stride};
    }

    // From [tap, summed channel, produced channel].
    static Tensor packed(const Tensor& weights)
    {
        Tensor nibbles = torch::empty({weights.numel() / 4}, torch::kUInt8);
        packWeightSigns(floats(weights.contiguous()), weights.size(1), weights.size(2), bytes(nibbles));
        return nibbles;
    }

    static Tensor forward(AutogradContext* context, const Tensor& input, const Tensor& shift, const Tensor& weights,
                          std::int64_t stride)
    {
        const BinaryShape shape = shapeOf(input, weights, stride);
        const std::int64_t quads = input.size(0) / quadImages;
        const Tensor nibbles = packed(weights.t().contiguous().view({kernelTaps, -1, shape.outChannels}));
        const Tensor signs = torch::empty({quads, shape.paddedSize()}, torch::kUInt8);
        Tensor output = torch::empty({input.size(0), shape.outSide(), shape.outSide(), shape.outChannels});
        at::parallel_for(0, quads, 1, [&](std::int64_t begin, std::int64_t end) {
            for (std::int64_t quad = begin; quad < end; ++quad)
                convolveQuad(shape, floats(input) + quad * quadImages * shape.inputSize(), floats(shift),
                             bytes(nibbles), floats(output) + quad * quadImages * shape.outputSize(),
                             bytes(signs) + quad * shape.paddedSize());
        });
        context->save_for_backward({input, shift, weights, signs});
        context->saved_data["stride"] = stride;
        return output;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        const variable_list saved = context->get_saved_variables();
        const Tensor& input = saved[0];
        const Tensor& shift = saved[1];
        const Tensor& weights = saved[2];
        const Tensor& signs = saved[3];
        const BinaryShape shape = shapeOf(input, weights, context->saved_data["stride"].toInt());
        const Tensor gradient = gradients[0].contiguous();
        const auto gradientOf = [&](std::int64_t quad) {
            return floats(gradient) + quad * quadImages * shape.outputSize();
        };
        const Tensor nibbles = packed(weights.view({shape.outChannels, kernelTaps, -1}).transpose(0, 1));
        const Tensor inputGradient = torch::empty_like(input);
        const Tensor shiftGradient = sumInParallel(
            signs.size(0), 1, shape.inChannels, [&](std::int64_t begin, std::int64_t end, const Tensor& sums) {
                for (std::int64_t quad = begin; quad < end; ++quad) {
                    const std::int64_t at = quad * quadImages * shape.inputSize();
                    inputGradientQuad(shape, gradientOf(quad), bytes(nibbles), floats(input) + at, floats(shift),
                                      floats(inputGradient) + at, floats(sums));
                }
            });
        const Tensor weightsGradient =
            sumInParallel(signs.size(0), weights.size(0), weights.size(1),
                          [&](std::int64_t begin, std::int64_t end, const Tensor& sums) {
                              weightGradient(shape, end - begin, gradientOf(begin),
                                             bytes(signs) + begin * shape.paddedSize(), floats(sums));
                          });
        return {inputGradient, shiftGradient[0], weightsGradient, Tensor()};
    }
};

struct Activate : Function<Activate> {
    // Runs pass(rows, offset, sums) over a tensor's rows, and returns the two sums as means. Short stretches are
    // summed apart, because one float loses precision over a whole batch.
    template <class Pass> static Tensor meansOver(const Tensor& tensor, Pass pass)
    {
        constexpr std::int64_t stretch = 512;
        const std::int64_t channels = tensor.size(-1);
        const std::int64_t rows = tensor.numel() / channels;
        const Tensor sums = torch::zeros({(rows + stretch - 1) / stretch, 2, channels});
        at::parallel_for(0, sums.size(0), 1, [&](std::int64_t begin, std::int64_t end) {
            for (std::int64_t i = begin; i < end; ++i)
                pass(Rows{std::min(stretch, rows - i * stretch), channels}, i * stretch * channels,
                     floats(sums) + i * 2 * channels);
        });
        return sums.sum(0) / rows;
    }

    static Tensor meansOfProducts(const Tensor& a, const Tensor& b)
    {
        return meansOver(a, [&](Rows rows, std::int64_t at, float* sums) {
            sumProducts(rows, floats(a) + at, floats(b) + at, sums);
        });
    }

    static void mixInto(const Tensor& out, const Tensor& a, const Tensor& b, const Tensor& weights)
    {
        meansOver(a, [&](Rows rows, std::int64_t at, float*) {
            mix(rows, floats(a) + at, floats(b) + at, floats(weights), floats(out) + at);
        });
    }

    // The mean and the deviation: of the batch, from its means of values and squares, or else the running ones.
    template <class Means> static Tensor momentsOf(const Norm& norm, bool learning, Means batchMeans)
    {
        Tensor mean = norm.mean;
        Tensor variance = norm.variance;
        if (learning) {
            const Tensor means = batchMeans();
            mean = means[0];
            variance = (means[1] - mean.square()).relu();
            norm.mean.lerp_(mean, normMomentum);
            norm.variance.lerp_(variance, normMomentum);
        }
        return torch::stack({mean, (variance + normEpsilon).sqrt()});
    }

    // Without a shortcut, `added` is the input, and counts for nothing.
    static Tensor forward(AutogradContext* context, const Tensor& input, const Tensor& added, const Tensor& gain,
                          const Tensor& bias, const Norm* first, const Norm* second, bool shortcut, bool learning)
    {
        const Tensor before = momentsOf(*first, learning, [&] { return meansOfProducts(input, input); });
        const Tensor scale = gain / before[1];
        const Tensor weights =
            torch::stack({scale, torch::full_like(scale, shortcut ? 1 : 0), bias - before[0] * scale});

        Tensor output = torch::empty_like(input);
        const Tensor means = meansOver(input, [&](Rows rows, std::int64_t at, float* sums) {
            mixAndLeak(rows, floats(input) + at, floats(added) + at, floats(weights), floats(output) + at, sums);
        });
        const Tensor after = momentsOf(*second, learning, [&] { return means.alias(); });
        mixInto(output, output, output,
                torch::stack({after[1].reciprocal(), torch::zeros_like(scale), -after[0] / after[1]}));

        context->save_for_backward({input, output, scale, before, after});
        context->saved_data["shortcut"] = shortcut;
        return output;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        const variable_list saved = context->get_saved_variables();
        const Tensor& input = saved[0];
        const Tensor& output = saved[1];
        const Tensor& scale = saved[2];
        const Tensor& before = saved[3];
        const Tensor& after = saved[4];
        const Tensor gradient = gradients[0].contiguous();

        // A batch norm's gradient is the incoming one less its mean and its part along the normalised value.
        const Tensor outer = meansOfProducts(gradient, output);
        const Tensor weights = torch::stack({torch::ones_like(scale), -outer[1], -outer[0], -after[0]}) / after[1];
        const Tensor sumGradient = torch::empty_like(input);
        const Tensor inner = meansOver(input, [&](Rows rows, std::int64_t at, float* sums) {
            mixAndLeakGradient(rows, floats(gradient) + at, floats(output) + at, floats(input) + at, floats(weights),
                               floats(sumGradient) + at, sums);
        });
        const Tensor along = (inner[1] - before[0] * inner[0]) / before[1];
        const Tensor slope = along / before[1];
        const bool hasShortcut = context->saved_data["shortcut"].toBool();
        const Tensor inputGradient = hasShortcut ? torch::empty_like(input) : sumGradient;
        mixInto(inputGradient, sumGradient, input,
                torch::stack({torch::ones_like(scale), -slope, before[0] * slope - inner[0]}) * scale);
        const std::int64_t rows = input.numel() / input.size(-1);
        return {inputGradient, hasShortcut ? sumGradient : Tensor(),
                along * rows,  inner[0] * rows,
                Tensor(),      Tensor(),
                Tensor(),      Tensor()};
    }
};

} // namespace

Tensor weightSigns(const Tensor& weights)
{
    return Signs::apply(weights, true);
}

Tensor activationSigns(const Tensor& values)
{
    return Signs::apply(values, false);
}

bool suitsLookUps(const Tensor& input, const Tensor& weights, std::int64_t stride)
{
    return input.is_cpu() && input.size(3) % 64 == 0 && weights.size(0) % 64 == 0 && stride <= 2;
}

Tensor binaryConvolution(const Tensor& input, const Tensor& shift, const Tensor& weights, std::int64_t stride)
{
    TORCH_CHECK(suitsLookUps(input, weights, stride));
    const std::int64_t spare = -input.size(0) & (quadImages - 1);
    if (spare == 0)
        return BinaryConvolution::apply(input.contiguous(), shift, weights, stride);
    const Tensor quads = torch::constant_pad_nd(input, {0, 0, 0, 0, 0, 0, 0, spare}).contiguous();
    return BinaryConvolution::apply(quads, shift, weights, stride).slice(0, 0, input.size(0));
}

bool suitsFusedPasses(const Tensor& input)
{
    return input.is_cpu() && input.size(-1) % 16 == 0 && input.numel() > input.size(-1);
}

Tensor activate(const Tensor& input, const Tensor& shortcut, const Norm& first, const Norm& second)
{
    const Tensor dense = input.contiguous();
    return Activate::apply(dense, shortcut.defined() ? shortcut.contiguous() : dense.detach(), first.gain, first.bias,
                           &first, &second, shortcut.defined(), torch::GradMode::is_enabled());
}

} // namespace weedscope::training
