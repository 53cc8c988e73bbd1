# Runs commands for OSagent. Each input line is a nonce and a command in base64.
# Written for both Windows PowerShell 5.1 and PowerShell 7.
$__utf8 = New-Object Text.UTF8Encoding $false
[Console]::OutputEncoding = $OutputEncoding = $__utf8
$ProgressPreference = 'SilentlyContinue'
$__pipe = New-Object IO.Pipes.AnonymousPipeClientStream 'In', $env:OSAGENT_COMMANDS
$__commands = New-Object IO.StreamReader $__pipe
$env:OSAGENT_COMMANDS = $null

function __Quote($text) { "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($text) + "'" }

while ($__line = $__commands.ReadLine()) {
  $__nonce, $__encoded = $__line.Split(' ')
  $__marker = [string][char]30 + $__nonce
  $global:LASTEXITCODE = 0
  $Error.Clear()
  $__ok = $true
  try {
    $__script = [ScriptBlock]::Create($__utf8.GetString([Convert]::FromBase64String($__encoded)) + "`n`$__ok = `$?")
    do { # a stray break or continue stops here
      . $__script *>&1 |
        ForEach-Object { if ($_ -is [Management.Automation.ErrorRecord]) { "$_" } else { $_ } } |
        Out-String -Stream -Width 200 |
        ForEach-Object { [Console]::Out.Write("$_`n") }
    } while ($false)
  } catch {
    $__ok = $false
    [Console]::Out.Write("$_`n")
  }
  $ErrorActionPreference = 'Continue'
  # PowerShell 5.1 counts a program's writing to standard error as a failure.
  if ($Error.Count -and -not ($Error | Where-Object { $_.FullyQualifiedErrorId -notlike 'NativeCommandError*' })) { $__ok = $true }
  $__code = if ($LASTEXITCODE) { $LASTEXITCODE } elseif ($__ok) { 0 } else { 1 }
  $__state = foreach ($__item in Get-ChildItem env:) {
    "[Environment]::SetEnvironmentVariable($(__Quote $__item.Name), $(__Quote $__item.Value))"
  }
  [Console]::Error.Write("$__marker$__code`0$($PWD.Path)`0$($__state -join "`n")$__marker")
  [Console]::Out.Write($__marker)
}
