#pragma once

#include "storage/survey/evaluation.h"
#include "ui/widgets/plot_view.h"

class QLabel;

namespace weedscope::ui {

/// How far one run's confidence can be trusted.
class ReliabilityPane : public QWidget {
    Q_OBJECT

public:
    explicit ReliabilityPane(Session& session);

    void setEvaluation(const Evaluation& evaluation);

private:
    QLabel* m_unsure;
    QLabel* m_rest;
    PlotView* m_view;
};

} // namespace weedscope::ui
