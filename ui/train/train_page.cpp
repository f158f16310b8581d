#include "ui/train/train_page.h"

#include "ui/session/session.h"
#include "ui/train/model_browser.h"
#include "ui/train/train_form.h"
#include "ui/train/training_pane.h"

#include <QBoxLayout>
#include <QSplitter>

namespace weedscope::ui {

TrainPage::TrainPage(Session& session, ModelList& models, QSettings& settings)
{
    auto* training = new Training(settings, this);
    auto* form = new TrainForm(session, models, *training, settings);
    auto* pane = new TrainingPane(*training);
    auto* browser = new ModelBrowser(session, models);
    auto* layout = new QHBoxLayout(this);
    auto* rows = new QSplitter(Qt::Vertical);
    layout->addWidget(form);
    layout->addWidget(rows, 1);
    rows->addWidget(pane);
    rows->addWidget(browser);
    rows->setChildrenCollapsible(false);
    rows->setHandleWidth(8);
    rows->setSizes({300, 300});
    pane->setVisible(training->state() != Training::State::None);
    setFocusProxy(form);

    connect(browser, &ModelBrowser::useWanted, this, &TrainPage::useWanted);
    connect(form, &TrainForm::startWanted, this, [=] {
        if (pane->askToDiscard())
            training->start(form->arguments());
    });
    connect(training, &Training::stateChanged, this, [=, this, &session, &models] {
        const Training::State state = training->state();
        pane->setVisible(state != Training::State::None);
        if (state == Training::State::Finished) {
            browser->select(models.add(training->modelFile()));
            Q_EMIT session.noted(tr("%1 is trained.").arg(training->modelName()));
        } else if (state == Training::State::Failed && !isVisible()) {
            Q_EMIT session.failed(tr("%1 could not be trained: %2").arg(training->modelName(), training->problem()));
        }
    });
}

} // namespace weedscope::ui
