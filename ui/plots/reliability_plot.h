#pragma once

#include "engine/metrics/reliability.h"
#include "ui/plots/drawing.h"

namespace weedscope::ui {

/// For each bin of confidence, how often its answers are right; under that, how many answers it holds.
class ReliabilityPlot {
    Q_DECLARE_TR_FUNCTIONS(ReliabilityPlot)

public:
    ReliabilityPlot(const Reliability& reliability, double unsureBelow);

    void operator()(QPainter& painter, const QRectF& frame, const Ink& ink) const;
    static constexpr QSize printSize{420, 480};

    /// How to read it, in a few sentences.
    static QString explanation();

private:
    void drawAccuracy(QPainter& painter, const QRectF& area, const Ink& ink) const;
    void drawCounts(QPainter& painter, const QRectF& area, const Ink& ink) const;

    Reliability m_reliability;
    double m_unsureBelow;
};

} // namespace weedscope::ui
