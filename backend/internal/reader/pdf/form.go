package pdf

import (
	"cmp"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"osagent/backend/internal/reader/markup"
)

// openForm prepares to read fields. The callbacks are for a viewer, but required.
func (f *File) openForm() {
	if must(f.engine.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: f.document})).FormType == enums.FPDF_FORMTYPE_NONE {
		return
	}
	form, err := f.engine.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{Document: f.document, FormFillInfo: structs.FPDF_FORMFILLINFO{
		FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
		FFI_SetCursor:          func(enums.FXCT) {},
		FFI_SetTimer:           func(int, func(int)) int { return 0 },
		FFI_KillTimer:          func(int) {},
		FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
		FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
		FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return enums.FPDF_PAGE_ROTATION_NONE },
		FFI_ExecuteNamedAction: func(string) {},
	}})
	if err == nil {
		f.form = form.FormHandle
	}
}

// fields adds what was filled in on a page, or noted on it, neither of which is part of its text.
func (f *File) fields(page requests.Page, out *markup.Text) {
	seen := map[string]bool{}
	for i := range must(f.engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})).Count {
		opened, err := f.engine.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			continue
		}
		if line := f.annotation(opened.Annotation); !seen[line] {
			seen[line] = true
			out.Item(0, "-", line)
		}
		must(f.engine.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: opened.Annotation}))
	}
}

func (f *File) annotation(annotation references.FPDF_ANNOTATION) string {
	switch must(f.engine.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: annotation})).Subtype {
	case enums.FPDF_ANNOT_SUBTYPE_LINK, enums.FPDF_ANNOT_SUBTYPE_POPUP:
	case enums.FPDF_ANNOT_SUBTYPE_WIDGET:
		value, err := f.engine.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: f.form, Annotation: annotation})
		if err != nil || value.FormFieldValue == "" {
			return ""
		}
		var label string
		if name, err := f.engine.FPDFAnnot_GetFormFieldAlternateName(&requests.FPDFAnnot_GetFormFieldAlternateName{FormHandle: f.form, Annotation: annotation}); err == nil {
			label = name.FormFieldAlternateName
		}
		if name, err := f.engine.FPDFAnnot_GetFormFieldName(&requests.FPDFAnnot_GetFormFieldName{FormHandle: f.form, Annotation: annotation}); err == nil {
			label = cmp.Or(label, name.FormFieldName)
		}
		return "Form field " + label + ": " + value.FormFieldValue
	default:
		if note, err := f.engine.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: annotation, Key: "Contents"}); err == nil && note.Value != "" {
			return "Comment: " + note.Value
		}
	}
	return ""
}
