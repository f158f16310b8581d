#include "ui/evaluate/reliability_pane.h"

#include "ui/plots/reliability_plot.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace weedscope::ui {

ReliabilityPane::ReliabilityPane(Session& session)
    : m_unsure(headingLabel({}, 1.4))
    , m_rest(plainLabel({}))
    , m_view(new PlotView(session, tr("Reliability")))
{
    m_unsure->setObjectName("unsureShare");
    m_view->setObjectName("reliability");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 0, 0);
    layout->addWidget(m_unsure);
    layout->addWidget(m_rest);
    layout->addWidget(m_view, 1);
    layout->addWidget(plainLabel(ReliabilityPlot::explanation()));
    layout->addWidget(buttonFor(m_view->saveAction()), 0, Qt::AlignRight);
    setFixedWidth(19 * fontMetrics().height());
}

void ReliabilityPane::setEvaluation(const Evaluation& evaluation)
{
    m_unsure->setText(tr("Unsure %1").arg(percentText(evaluation.unsure().value())));
    m_rest->setText(tr("Of the rest, %1 are named rightly.").arg(percentText(evaluation.sure.value())));
    m_view->setAccessibleDescription(
        tr("Calibration error %1").arg(percentText(evaluation.reliability.calibrationError())));
    m_view->setPlot(ReliabilityPlot(evaluation.reliability, evaluation.unsureBelow), ReliabilityPlot::printSize);
}

} // namespace weedscope::ui
