; Unpacks the release and runs `osagent install`, which also lists `osagent uninstall` among the installed apps.
; build/forwindows.go defines VERSION, NUMBERS, STAGED, ICON and OUTPUT.

!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Unicode true
!endif
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true
Name "OSagent"
BrandingText "OSagent ${VERSION}"
OutFile "${OUTPUT}"

VIProductVersion "${NUMBERS}.0"
VIAddVersionKey ProductName "OSagent"
VIAddVersionKey FileDescription "OSagent setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "Apache-2.0"

!include MUI2.nsh
!include LogicLib.nsh
!define MUI_ICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs OSagent ${VERSION} for you alone, and adds it to the Start menu and to your PATH. It needs no administrator.$\r$\n$\r$\nThe chats and settings of an earlier version are kept."
!define MUI_FINISHPAGE_RUN "$LOCALAPPDATA\Programs\OSagent\osagent-desktop.exe"
!define MUI_FINISHPAGE_RUN_TEXT "Open OSagent"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_LANGUAGE English

Section
  InitPluginsDir
  SetOutPath "$PLUGINSDIR\osagent"
  File /r "${STAGED}\*"
  SetOutPath "$PROFILE"
  nsExec::ExecToStack '"$PLUGINSDIR\osagent\osagent.exe" install --no-setup'
  Pop $0
  Pop $1
  ${If} $0 != 0
    MessageBox MB_ICONSTOP "OSagent could not be installed.$\r$\n$\r$\n$1" /SD IDOK
    SetErrorLevel 1
    Abort
  ${EndIf}
SectionEnd
